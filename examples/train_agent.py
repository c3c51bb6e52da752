"""Teach a linear policy to play Halma on a small board, by REINFORCE against random play.

python examples/train_agent.py
"""

import argparse

import numpy as np

from halma.envs import BatchedEnv, random_actions

RULES = "halma,size=5,yard=21,deadline=none,limit=40"
GAMES = 256
LEARNING_RATE = 0.5
DISCOUNT = 0.95


def chances(weights, features, masks):
    """The policy: a softmax over the legal actions."""
    logits = np.where(masks, features @ weights, -np.inf)
    odds = np.exp(logits - logits.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def play(env, weights, generator):
    """One game in each row, with the agent in A and B by turns. Gives its rewards, and the choices that it made."""
    own_seat, rows = np.arange(GAMES) % 2, np.arange(GAMES)
    step, playing = env.reset(), np.ones(GAMES, bool)
    rewards, lengths, choices = np.zeros(GAMES), np.zeros(GAMES), []
    while playing.any():
        actions = random_actions(step.masks, generator)
        own = np.flatnonzero(playing & (step.seats == own_seat))
        features = step.observations[own, :, :, :4].reshape(len(own), len(weights)).astype(np.float32)
        policy = chances(weights, features, step.masks[own])
        actions[own] = (policy / generator.exponential(size=policy.shape)).argmax(axis=1)
        # How the logarithm of the chosen action's chance changes with each logit.
        choices.append((own, features, np.eye(env.action_count)[actions[own]] - policy))
        step = env.step(actions)
        rewards += playing * step.rewards[rows, own_seat]
        lengths += playing
        playing &= ~(step.terminated | step.truncated)
    return rewards, lengths / 4, choices


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=300, help="the most rounds of training")
    parser.add_argument("--goal", type=float, default=0.95, help="stop at this share of games won")
    arguments = parser.parse_args()

    env, generator = BatchedEnv(GAMES, RULES), np.random.default_rng(0)
    weights = np.zeros((4 * env.rules.size**2, env.action_count), np.float32)
    for number in range(arguments.rounds):
        rewards, turns, choices = play(env, weights, generator)
        if number % 10 == 0:
            print(f"round {number}: won {np.mean(rewards > 0):.0%}", flush=True)
        if np.mean(rewards > 0) >= arguments.goal:
            break
        # A quick win is worth more than a slow one.
        worth = rewards * DISCOUNT**turns
        advantage = (worth - worth.mean()) / (worth.std() + 1e-6)
        for own, features, slope in choices:
            weights += LEARNING_RATE / GAMES * features.T @ (advantage[own, None] * slope)

    rewards = np.concatenate([play(env, weights, generator)[0] for _ in range(4)])
    print(
        f"In {len(rewards)} new games against random: won {np.mean(rewards > 0):.0%}, lost {np.mean(rewards < 0):.0%}"
    )


if __name__ == "__main__":
    main()
