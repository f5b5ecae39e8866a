import pickle
import runpy

import numpy as np
import pytest
from gymnasium.vector import AutoresetMode
from gymnasium.wrappers import vector as wrappers
from pettingzoo.test import parallel_api_test, parallel_seed_test

import warmath
from warmath.rl import FEATURES, FIRST_ATTACK, STATE_FEATURES, BatchEnv, parallel_env, vector_env

TASKS = {
    "against a tactic": lambda **more: parallel_env("3 archers", "2 grunts", **more),
    "self-play": lambda **more: parallel_env(
        "2 footmen, 1 archmage", "3 grunts, 1 wind rider", self_play=True, sight=900, **more
    ),
    "casters": lambda **more: parallel_env(
        "1 level 3 paladin, 1 priest", "2 grunts", casts=True, opponent="micro", **more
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


SMALL = ("2 footmen", "2 footmen")


def carry_on(env):
    return np.zeros(env.action_space.shape, int)


def test_unseeded_copies_play_other_battles_and_tell_their_seed():
    env = BatchEnv(*SMALL, battles=4)
    copy = pickle.loads(pickle.dumps(env))
    first, other = env.reset().observations, copy.reset().observations
    assert (first != other).any()
    assert (copy.reset(env.seed).observations == first).all()
    env.close()
    with pytest.raises(warmath.Error, match="closed"):
        env.reset()


@pytest.mark.parametrize("mode", AutoresetMode)
def test_a_vector_env_plays_sims_battles_in_every_mode(mode):
    env = pickle.loads(pickle.dumps(vector_env(*SMALL, num_envs=3, autoreset_mode=mode)))
    seen, info = env.reset(seed=8)
    winners = [[], [], []]
    while min(map(len, winners)) < 4:
        before = seen.copy(), seen
        seen, _, terminated, truncated, info = env.step(carry_on(env))
        assert seen in env.observation_space
        assert (before[0] == before[1]).all()
        ended = terminated | truncated
        for battle in np.flatnonzero(ended):
            winners[battle].append(info["winner"][battle])
            if mode is AutoresetMode.SAME_STEP:
                assert (info["final_obs"][battle] != seen[battle]).any()
                assert info["action_mask"][battle].all()
        if mode is AutoresetMode.DISABLED and ended.any():
            seen, _ = env.reset(options={"reset_mask": ended})
    expected = warmath.sim(*SMALL, seed=8, battles=12, outcomes=True).outcomes.winner
    assert [it[:4] for it in winners] == expected.reshape(4, 3).T.tolist()


@pytest.mark.parametrize("num_envs", [1, 5])
def test_a_vector_env_works_under_gymnasiums_wrappers(num_envs):
    bare = vector_env("2 riflemen", "1 grunt", num_envs=num_envs, render_mode="rgb_array")
    env = wrappers.RecordEpisodeStatistics(bare)
    env = wrappers.NormalizeObservation(wrappers.FlattenObservation(env))
    env = wrappers.DictInfoToList(wrappers.ClipReward(wrappers.NormalizeReward(env), -5, 5))
    env.reset(seed=1)
    returns = []
    while len(returns) < 3 * num_envs:
        seen, *_, infos = env.step(carry_on(bare))
        assert seen.shape == env.observation_space.shape
        returns += [info["episode"]["r"] for info in infos if info.get("winner") == 0]
    # All of the enemy's life, and the win.
    assert returns == pytest.approx([2] * len(returns))
    env.step(env.action_space.sample())
    assert len(env.render()) == num_envs
    env.close()
    assert bare.closed


def test_a_vector_env_refuses_what_it_cannot_be():
    with pytest.raises(warmath.Error, match="only one side can learn"):
        vector_env(*SMALL, num_envs=1, self_play=True)
    env = vector_env(*SMALL, num_envs=2)
    with pytest.raises(warmath.Error, match="reset"):
        env.step(carry_on(env))
    env.reset()
    with pytest.raises(warmath.Error, match="a boolean for each of 2"):
        env.reset(options={"reset_mask": [0, 1]})


def test_the_state_shows_what_no_agent_can_see():
    env = parallel_env("1 footman", "1 grunt", sight=100)
    seen, _ = env.reset(seed=1)
    assert not seen["side0_footman_0"]["observation"][1].any()
    grunt = dict(zip(STATE_FEATURES, env.state()[1], strict=True))
    assert (grunt["side"], env.kinds[int(grunt["kind"]) - 1]) == (1, "Grunt")
    assert grunt["x"] > 0.5


@pytest.mark.parametrize("opponent", ["micro", "search"])
def test_a_skilled_opponent_is_the_one_that_sim_plays(opponent):
    armies = ("3 archers", "3 archers")
    env = BatchEnv(*armies, battles=6, auto_reset=False, opponent=opponent)
    assert [side.tactics for side in env.cast.sides] == ["attack-move", opponent]
    step = env.reset(2)
    while not (step.terminated | step.truncated).all():
        step = env.step(np.zeros((6, 3), int))
    odds = warmath.sim(*armies, tactics=["attack-move", opponent], seed=2, battles=6, outcomes=True)
    assert step.winners.tolist() == odds.outcomes.winner.tolist()
