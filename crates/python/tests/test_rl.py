import pickle
import runpy

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

import warmath
from warmath.rl import FEATURES, FIRST_ATTACK, BatchEnv, parallel_env

TASKS = {
    "against a tactic": lambda **more: parallel_env("3 archers", "2 grunts", **more),
    "self-play": lambda **more: parallel_env(
        "2 footmen, 1 archmage", "3 grunts, 1 wind rider", self_play=True, sight=900, **more
    ),
    "towers": lambda **more: parallel_env("examples/wc3/waves.toml", **more),
    "three sides": lambda **more: parallel_env(
        "1 ghoul", "2 archers", "1 grunt", sides=[1, 2], **more
    ),
}


@pytest.mark.parametrize("task", TASKS)
def test_pettingzoos_own_tests(task):
    parallel_api_test(TASKS[task](), num_cycles=1000)
    parallel_seed_test(TASKS[task])


@pytest.mark.parametrize("task", TASKS)
def test_observations_stay_in_their_space(task):
    env = pickle.loads(pickle.dumps(TASKS[task](render_mode="rgb_array")))
    seen, _ = env.reset(seed=3)
    first = env.render()
    while env.agents:
        assert all(env.observation_space(agent).contains(seen[agent]) for agent in env.agents)
        assert env.state_space.contains(env.state())
        seen, *_, infos = env.step({})
    assert "winner" in infos[env.possible_agents[0]]
    assert (first.shape, first.dtype) == ((512, 512, 3), np.uint8)
    assert (first != env.render()).any()


def test_each_reset_plays_sims_next_battle():
    armies = ("2 footmen", "2 footmen")
    env, winners = parallel_env(*armies), []
    assert env.possible_agents == ["side0_footman_0", "side0_footman_1"]
    for episode in range(20):
        env.reset(seed=None if episode else 8)
        while env.agents:
            *_, infos = env.step({})
        winners.append(infos["side0_footman_0"]["winner"])
    expected = warmath.sim(*armies, seed=8, battles=20, outcomes=True).outcomes.winner
    assert winners == [None if side < 0 else side for side in expected]


def test_a_batch_has_its_shapes_and_never_overwrites_a_step():
    env = BatchEnv("3 archers", "2 grunts", set={"field.drawn": False}, battles=2000, max_steps=2)
    start = env.reset(1)
    kept = start.observations.copy()
    actions = np.full((3, 2000), FIRST_ATTACK, np.uint8).T
    moved, replaced = env.step(actions), env.step(actions)
    assert start.observations.shape == (2000, 3, 5, len(FEATURES))
    assert start.masks.shape == (2000, 3, FIRST_ATTACK + 2)
    assert (start.observations == kept).all()
    assert (moved.observations != kept).any()
    assert (len(moved.last_observations), len(replaced.last_observations)) == (0, 2000)
    assert replaced.truncated.all()
    assert (replaced.observations == kept).all()


@pytest.mark.parametrize(
    ("actions", "message"),
    [
        ([[0, 0]], "shape"),
        ([[0.5], [0]], "whole numbers"),
        ([[0], [7]], "battle 1 has no action 7"),
    ],
)
def test_bad_actions_are_refused(actions, message):
    env = BatchEnv("1 footman", "1 grunt", battles=2)
    with pytest.raises(warmath.Error, match="reset"):
        env.step([[0], [0]])
    env.reset()
    with pytest.raises(warmath.Error, match=message):
        env.step(actions)


def test_other_rules_have_no_environment():
    with pytest.raises(warmath.Error, match="`mud` rules have no environment"):
        BatchEnv("1 squire", "1 wolf", rules="mud")


def test_the_example_learns_to_beat_random_play():
    rates = runpy.run_path("crates/python/examples/train.py")["main"](updates=20)
    assert rates["trained"] > rates["random"] + 0.3
