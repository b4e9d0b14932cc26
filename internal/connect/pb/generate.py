"""Writes this folder's Go files from the descriptors in the pyspark package. It needs no protoc."""

import subprocess
from pathlib import Path

from google.protobuf.compiler.plugin_pb2 import CodeGeneratorRequest, CodeGeneratorResponse
from google.protobuf.descriptor import FileDescriptor
from pyspark.sql.connect.proto import base_pb2

PACKAGE = "github.com/gosql/gosql/internal/connect/pb"
PLUGINS = [
    "google.golang.org/protobuf/cmd/protoc-gen-go@latest",
    "google.golang.org/grpc/cmd/protoc-gen-go-grpc@latest",
]


def add(request: CodeGeneratorRequest, file: FileDescriptor) -> None:
    if any(known.name == file.name for known in request.proto_file):
        return
    for dependency in file.dependencies:
        add(request, dependency)
    described = request.proto_file.add()
    file.CopyToProto(described)
    if file.name.startswith("spark/"):
        described.options.go_package = PACKAGE
        request.file_to_generate.append(file.name)


def main() -> None:
    request = CodeGeneratorRequest()
    add(request, base_pb2.DESCRIPTOR)
    for plugin in PLUGINS:
        output = subprocess.check_output(["go", "run", plugin], input=request.SerializeToString())
        for file in CodeGeneratorResponse.FromString(output).file:
            Path(__file__).with_name(Path(file.name).name).write_text(file.content)


if __name__ == "__main__":
    main()
