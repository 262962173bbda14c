"""The role-plays that are ready to open. For any other topic, the worker finds the parts."""

from lexiboost_jobs.text import Scene
from lexiboost_lexicon import split_words
from lexiboost_lexicon.splitting import normalise, without_accents

ONLY_PRACTICE = "This is only practice. What I say in it is not real, and is not real advice."
READY_SCENES = {
    "café": Scene("a waiter in a café", "a customer", "order a drink and something to eat, and pay"),
    "restaurant": Scene("a waiter in a restaurant", "a guest", "get a table, order a meal and ask for the bill"),
    "shop": Scene("a shop assistant in a clothes shop", "a customer", "find something in your size and buy it"),
    "hotel": Scene("a hotel receptionist", "a guest", "get a room and ask about breakfast"),
    "airport": Scene("a check-in agent at an airport", "a passenger", "check in, choose a seat and find your gate"),
    "train station": Scene("a ticket seller at a train station", "a traveller", "buy a ticket and find your train"),
    "directions": Scene("a person in the street", "a visitor to the town", "ask the way to the museum"),
    "doctor": Scene("a doctor", "a patient with a cold", "say how you feel and ask what to do"),
    "phone booking": Scene(
        "a restaurant worker on the phone", "a caller", "book a table, and say the day, the time and how many people"
    ),
    "job interview": Scene(
        "a manager at a job interview", "a person who wants the job", "say what you can do and ask about the job"
    ),
    "new neighbour": Scene("a neighbour", "a person who is new in the street", "say hello and ask about the town"),
    "speaking exam": Scene(
        "an examiner in a speaking exam",
        "a student",
        "answer questions about your life, talk about one topic and give your opinion",
    ),
}


def ready_scene(topic: str) -> Scene | None:
    """The one of that name, in any case, with or without accents."""
    return next((scene for name, scene in READY_SCENES.items() if plain_topic(name) == plain_topic(topic)), None)


def parts_of(scene: Scene) -> str:
    return f"I am {scene.tutor}. You are {scene.learner}."


def plain_topic(topic: str) -> str:
    words = " ".join(word.text for word in split_words(topic.replace("-", " ")))
    return without_accents(normalise(words)).replace("neighbor", "neighbour")
