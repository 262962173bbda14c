"""What a learner sees. Nothing here talks to Discord or to the tutor."""
