# The image of every pod. It holds no program of yours, so it is built once for each version of gosql:
#
#   docker build -f deploy/Dockerfile -t gosql .
FROM golang:1.27 AS build
WORKDIR /src
COPY . .
RUN CGO_ENABLED=0 go build -o /gosql ./cmd/gosql

# Debian is for programs that are not static, and for the commands of Pipe.
FROM debian:stable-slim
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /gosql /usr/local/bin/gosql
USER 65534
ENTRYPOINT ["/usr/local/bin/gosql"]
