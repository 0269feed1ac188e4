# Other bases work if the first has cargo, a C compiler and CA roots, and the second has a shell, git, and
# the first's C library.
ARG BUILD_IMAGE=rust:1.95-alpine
ARG RUNTIME_IMAGE=alpine:3.22

FROM ${BUILD_IMAGE} AS build
RUN if command -v apk >/dev/null; then apk add --no-cache musl-dev; fi
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM ${RUNTIME_IMAGE}
# git fetches pinned sources, and the commits that a shallow checkout lacks.
RUN if command -v apk >/dev/null; then apk add --no-cache git; fi
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/ca-certificates.crt
COPY --from=build /src/target/release/skillwire /usr/local/bin/skillwire
# A mounted repository belongs to a user of the host, which git otherwise refuses.
RUN printf '[safe]\n\tdirectory = *\n' >>/etc/gitconfig
WORKDIR /repo
ENTRYPOINT ["/usr/local/bin/skillwire"]
CMD ["check"]
