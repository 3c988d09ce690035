# Build from the repository's root: docker build -f docker/Dockerfile -t hybrid .
ARG BASE=python:3.14-slim-trixie

FROM $BASE AS build
RUN apt-get update && apt-get install -y --no-install-recommends g++
WORKDIR /source
# gensim comes first: it takes minutes to compile, and so stays cached when the source changes.
COPY scripts/constraints.txt scripts/install-gensim ./
RUN python -m venv /opt/hybrid && /opt/hybrid/bin/python install-gensim --constraint constraints.txt
COPY pyproject.toml README.md ./
COPY mappings mappings
COPY src src
RUN /opt/hybrid/bin/pip install --no-cache-dir --constraint constraints.txt .

FROM $BASE
# implicit loads OpenMP.
RUN apt-get update && apt-get install -y --no-install-recommends libgomp1 && rm -rf /var/lib/apt/lists/*
# The volume holds cached models and the click log, or the whole index if there is no Elasticsearch.
RUN useradd --uid 10001 --create-home hybrid && install -d -o hybrid -g hybrid /data
COPY --from=build /opt/hybrid /opt/hybrid
ENV PATH=/opt/hybrid/bin:$PATH HYBRID_HOME=/data HF_HOME=/data/huggingface
USER 10001
WORKDIR /data
VOLUME /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=5s --start-period=20s \
  CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["hybrid"]
# On this address the server refuses to start without HYBRID_API_KEY.
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
