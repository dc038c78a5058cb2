# Built from the top of the repository: docker build -f deploy/Dockerfile -t costa .
FROM python:3.13-slim

RUN apt-get update \
    && apt-get install -y --no-install-recommends git openssh-client \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY requirements/run.txt requirements/
RUN pip install --no-cache-dir -r requirements/run.txt
COPY pyproject.toml README.md LICENSE ./
COPY costa_bot costa_bot
RUN pip install --no-cache-dir --no-deps .

# Git refuses a repository that is somebody else's, so this must be whoever owns the notes.
ARG COSTA_UID=1000
RUN useradd --uid "$COSTA_UID" --create-home costa \
    && install -d -o costa -g costa -m 700 /notes /state
USER costa
WORKDIR /home/costa
ENV COSTA_ROOT=/notes COSTA_HOME=/state
VOLUME ["/notes", "/state"]

HEALTHCHECK --interval=60s --timeout=20s --start-period=60s CMD ["costa", "serve", "--check"]
ENTRYPOINT ["costa"]
CMD ["serve"]
