"""The share of a model's claims that the quote rule drops: `uv run python benchmarks/quote_rule.py EVENTS.jsonl`.

Set LIFELOG_LLM_MODEL and LIFELOG_LLM_API_BASE first.
"""

import os
import sys
from collections import Counter

from scenery import Scene


def main() -> None:
    scene = Scene()
    print(f"Imported in {scene.timed('import', sys.argv[1]):.0f} s")
    os.environ.update(scene.env)
    import dagster as dg

    from lifelog_assets.instance import open_instance
    from lifelog_resources.home import Home

    counts: Counter[str] = Counter()
    with open_instance() as instance:
        records = instance.fetch_materializations(dg.AssetKey("graph_facts"), limit=10_000).records
    for run in {record.run_id: record.asset_materialization for record in records}.values():
        counts.update({name: value.value for name, value in run.metadata.items()} if run else {})
    print(f"{counts['claims_dropped']} of {counts['claims']} claims dropped, {counts['tokens']:,} tokens")
    print("Failures:", dict(Counter(failure.cause for _, _, failure in Home().stamps.failures())))


if __name__ == "__main__":
    main()
