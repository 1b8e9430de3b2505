"""An agent's first search through MCP, against the same search on the command line."""

import asyncio
import json
import os
import time
from collections.abc import Iterator

from benchmarks.harness import PHRASE, Bench, Row, benchmark, pdfvision


@benchmark
def first_search(bench: Bench) -> Iterator[Row]:
    command = pdfvision(bench.filing, "--search", PHRASE, "--matches-only", "--json")
    cold = bench.time(command, before=bench.forget)
    runs = [asyncio.run(_session(bench)) for _ in range(bench.repeats)]
    with_start, first, second = map(min, zip(*runs, strict=True))
    for work, seconds, at_most in (
        ("MCP: first search", first, 3),
        ("MCP: start of the server and first search", with_start, 3),
        ("MCP: the same search again", second, None),
    ):
        note = f"{seconds * 1000:,.0f} ms; a cold CLI search takes {cold * 1000:,.0f} ms"
        yield Row(work, seconds / cold, "×", at_most, note=note)


async def _session(bench: Bench) -> tuple[float, float, float]:
    from mcp import Client, StdioServerParameters

    bench.forget()
    program, *words = map(str, pdfvision("mcp", bench.filing.parent))
    server = StdioServerParameters(command=program, args=words, env=dict(os.environ))
    arguments = {"filePath": bench.filing.name, "query": PHRASE, "caseSensitive": False}
    launched = time.perf_counter()
    async with Client(server) as client:
        times = [time.perf_counter()]
        for _ in range(2):
            result = await client.call_tool("find_in_document", arguments)
            times.append(time.perf_counter())
            answer = json.loads(result.content[0].text)
            if not answer.get("matches") or answer["truncated"]:
                raise RuntimeError(f"The search did not go through the whole filing: {answer}")
    ready, first, second = times
    return first - launched, first - ready, second - first
