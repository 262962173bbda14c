FROM python:3.12-slim AS build

# "cpu" leaves out the CUDA libraries; for a GPU, name a CUDA build of torch, such as "cu132".
ARG TORCH_BACKEND=cpu
RUN pip install --no-cache-dir uv
COPY . /source
RUN uv venv /opt/lexiboost \
    && uv pip install --python /opt/lexiboost --no-cache --compile-bytecode --torch-backend "$TORCH_BACKEND" /source

FROM python:3.12-slim

COPY --from=build /opt/lexiboost /opt/lexiboost
ENV PATH=/opt/lexiboost/bin:$PATH
RUN useradd --create-home --uid 10001 lexiboost
USER 10001
WORKDIR /home/lexiboost
# A new volume takes its owner from the folder that it covers.
RUN mkdir .cache .config
ENTRYPOINT ["lexiboost"]
CMD ["run"]
