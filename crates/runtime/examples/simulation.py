"""Plays the demo's toll in the whole simulation, over ctypes.

    cargo build -p greenroom-runtime
    greenroom export json projects/tollgate --out tollgate.json
    python3 crates/runtime/examples/simulation.py target/debug/libgreenroom_runtime.so tollgate.json
"""

import json
import sys
from ctypes import CDLL, c_bool, c_char_p, c_double, c_uint64, c_void_p
from pathlib import Path

TICKS_PER_SECOND = 20

if len(sys.argv) != 3:
    sys.exit(__doc__)
library = CDLL(sys.argv[1])
library.greenroom_last_error.restype = c_char_p


def succeeded(result, *_):
    if not result:
        sys.exit(library.greenroom_last_error().decode())
    return result


def function(name, returns, *takes):
    bound = getattr(library, "greenroom_" + name)
    bound.restype, bound.argtypes = returns, takes
    if returns:
        bound.errcheck = succeeded
    return bound


project_from_json = function("project_from_json", c_void_p, c_char_p)
project_free = function("project_free", None, c_void_p)
simulation_new = function("simulation_new", c_void_p, c_void_p, c_uint64, c_double)
command = function("command", c_bool, c_void_p, c_char_p)
step = function("step", c_void_p, c_void_p)
game_free = function("game_free", None, c_void_p)
to_json = function("json", c_char_p, c_void_p)
data_free = function("data_free", None, c_void_p)


def events(game, seconds):
    for _ in range(seconds * TICKS_PER_SECOND):
        data = step(game)
        batch = json.loads(to_json(data))
        data_free(data)
        yield from batch


project = project_from_json(Path(sys.argv[2]).read_bytes())
game = simulation_new(project, 0, 8.0)
project_free(project)
command(game, b"start_quest(toll)")
for event in events(game, seconds=600):
    if event["event"] == "error":
        sys.exit(event["message"])
    # The villagers gossip meanwhile, in scenes of their own.
    if event.get("scene") == "the_toll":
        if event["event"] == "line":
            print(f"{event['actor']}: {event['text']}")
        elif event["event"] == "scene_ended":
            break
else:
    sys.exit("the toll did not end")
game_free(game)
