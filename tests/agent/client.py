"""The SDK's client, talking to the real command over stdio, for tests that are not async."""

import json
import os
import sysconfig
from contextlib import contextmanager
from pathlib import Path

from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

PDFVISION = str(Path(sysconfig.get_path("scripts"), "pdfvision"))


@contextmanager
def serving(root, *flags, **environment):
    server = StdioServerParameters(
        command=PDFVISION, args=["mcp", str(root), *flags], env={**os.environ, **environment}
    )
    with (
        start_blocking_portal() as portal,
        portal.wrap_async_context_manager(Client(server, read_timeout_seconds=180)) as client,
    ):
        yield Agent(portal, client)


class Agent:
    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return self._portal.call(self._client.list_tools).tools

    def result(self, tool, **arguments):
        return self._portal.call(self._client.call_tool, tool, arguments)

    def call(self, tool, **arguments):
        result = self.result(tool, **arguments)
        [item] = result.content
        assert not result.is_error, item.text
        return json.loads(item.text)

    def refusal(self, tool, **arguments):
        result = self.result(tool, **arguments)
        [item] = result.content
        assert result.is_error, item
        error = json.loads(item.text)
        assert error.keys() == {"error", "message", "recovery"} and all(error.values())
        return error

    def find(self, file, query, **arguments):
        return self.call("find_in_document", filePath=file, query=query, **arguments)

    def read(self, file, **arguments):
        return self.call("read_pages", filePath=file, **arguments)

    def lines(self, file, page=1):
        return self.read(file, pages=[page])["pages"][0]["markdown"].split("\n")

    def follow(self, tool, **arguments):
        """Every answer, until there is no nextCursor."""
        answers = [self.call(tool, **arguments)]
        arguments.pop("pages", None)
        while cursor := answers[-1].get("nextCursor"):
            answers.append(self.call(tool, **arguments, cursor=cursor))
        return answers


def pages_of(answer):
    return [match["page"] for match in answer["matches"]]
