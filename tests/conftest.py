import signal

from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background job ignores Ctrl-C, and `nohup` a hang-up. The commands that the tests signal would inherit
# that, but they inherit no handler.
signal.signal(signal.SIGINT, signal.default_int_handler)
if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:
    signal.signal(signal.SIGHUP, lambda *_: None)

# `./test --quick`: each layer, without browsers, clusters, installs, whole games or large proofs.
QUICK = (
    "tests/rules/",
    "tests/formats/",
    "tests/kernel/",
    "tests/engine/test_search.py",
    "tests/puzzles/test_lower_bounds.py",
    "tests/puzzles/test_proofs.py",
    "tests/puzzles/test_results_as_files.py",
    "tests/arena/test_ratings.py",
    "tests/cli/test_commands.py::test_the_bench_signature",
    "tests/packaging/test_names.py",
    "tests/web/test_games.py",
)
# `./test --slow`: what `./test` leaves out to stay short. CI runs both.
SLOW = (
    "tests/packaging/test_installs.py",
    "tests/engine/test_play.py::test_level_2_always_finishes",
    "tests/engine/test_play.py::test_other_levels_and_rules_finish",
    "tests/engine/test_training.py::test_training_learns_and_repeats",
    "tests/arena/test_match.py::test_nodes_and_a_seed_give_the_same_games",
    "tests/cli/test_nothing_lost.py::test_a_damaged_compile_cache_heals",
    "tests/puzzles/test_commands.py::test_a_cluster_gives_the_same_results",
    "tests/puzzles/test_commands.py::test_a_killed_search_goes_on",
    "tests/puzzles/test_solver.py::test_a_limit_is_never_taken_for_a_proof",
    "tests/puzzles/test_commands.py::test_the_memory_limit_holds",
    "tests/puzzles/test_large_proofs.py",
    "tests/arena/test_cluster.py",
    "tests/web/test_page_access.py",
    "tests/web/test_page_club.py",
    "tests/web/test_page_keeping.py",
    "tests/web/test_page_puzzles.py",
    "tests/web/test_page_star.py",
    "tests/web/test_page_study.py",
)


def pytest_addoption(parser):
    parser.addoption("--quick", action="store_true", help="run only the tests that take under a minute together")
    parser.addoption("--slow", action="store_true", help="run only the slow tests")


def pytest_collection_modifyitems(config, items):
    """Tests that are asked for by their path always run."""

    def is_wanted(item):
        if config.getoption("--quick"):
            return item.nodeid.startswith(QUICK)
        if config.getoption("--slow"):
            return item.nodeid.startswith(SLOW)
        return config.args_source == config.ArgsSource.ARGS or not item.nodeid.startswith(SLOW)

    config.hook.pytest_deselected(items=[item for item in items if not is_wanted(item)])
    items[:] = filter(is_wanted, items)
