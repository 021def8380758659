"""Runs the third-party generators, each with the options that make its output deterministic."""

import json
import os
import subprocess
import sys
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory

from codegen.bundling import Document, dump, rewrite

HERE = Path(__file__).parent
HEADER = "# Generated from specs/ by `nox -s generate`. Do not edit."


def _run(*command: str | Path) -> None:
    # protoc finds its plugin, and the plugin finds ruff, on PATH.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, env=os.environ | {"PATH": path}, cwd=HERE.parent, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"{command[0]} failed:\n{done.stdout}{done.stderr}")


def pydantic_models(document: Document, kind: str, output: Path) -> None:
    with TemporaryDirectory() as scratch:
        source = Path(scratch, "spec.json")
        source.write_text(dump(document), encoding="utf-8")
        _run(
            "datamodel-codegen",
            *("--input", source, "--input-file-type", kind, "--output", output),
            *("--output-model-type", "pydantic_v2.BaseModel", "--target-python-version", "3.11"),
            *("--base-class", "andes_contracts.base.Model", "--custom-file-header", HEADER),
            *("--strict-types", "str", "int", "bool", "--enum-field-as-literal", "all"),
            *("--disable-timestamp", "--formatters", "builtin", "--ignore-pyproject"),
            *("--snake-case-field", "--use-annotated", "--use-type-alias", "--strict-nullable"),
            *("--use-schema-description", "--use-double-quotes"),
            *("--type-mappings", "string+uri-reference=string", "string+decimal=string"),
        )


def grpc_stubs(protos: Path, output: Path) -> None:
    output.mkdir()
    _run(
        sys.executable,
        *("-m", "grpc_tools.protoc", "-I", protos, "-I", str(files("grpc_tools") / "_proto")),
        f"--python_betterproto2_out={output}",
        "--python_betterproto2_opt=client_generation=async",
        "--python_betterproto2_opt=server_generation=async",
        *sorted(protos.rglob("*.proto")),
    )


def python_client(openapi: Document, output: Path) -> None:
    with TemporaryDirectory() as scratch:
        source, config = Path(scratch, "spec.json"), Path(scratch, "config.json")
        source.write_text(dump(rewrite(openapi, _without_examples)), encoding="utf-8")
        hooks = [
            "ruff check --isolated --no-cache --select I,F401 --fix-only .",
            "ruff format --isolated --no-cache .",
        ]
        options = {
            "post_hooks": hooks,
            "literal_enums": True,
            "content_type_overrides": {"application/problem+json": "application/json"},
        }
        config.write_text(json.dumps(options))
        _run(
            *(sys.executable, "-m", "codegen.python_client"),
            *("generate", "--path", source, "--config", config, "--output-path", output),
            *("--meta", "none", "--fail-on-warning", "--custom-template-path", HERE / "client_templates"),
        )
    (output / "py.typed").touch()


def _without_examples(node: Document) -> Document:
    # They would be pasted into docstrings as Python reprs.
    return {key: value for key, value in node.items() if key != "example"}
