title: Five-state random walk
source: "Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition, Example 6.2"
gamma: 1
parameters: {p: 1/2} # the chance of a step to the right
states: [endL, A, B, C, D, E, endR]
terminal: [endL, endR]
transitions: # state, action, next, probability, reward
  - [A, walk, endL, 1 - p, 0]
  - [A, walk, B, p, 0]
  - [B, walk, A, 1 - p, 0]
  - [B, walk, C, p, 0]
  - [C, walk, B, 1 - p, 0]
  - [C, walk, D, p, 0]
  - [D, walk, C, 1 - p, 0]
  - [D, walk, E, p, 0]
  - [E, walk, D, 1 - p, 0]
  - [E, walk, endR, p, 1]
claims:
  - values: {A: 1/6, B: 2/6, C: 3/6, D: 4/6, E: 5/6}
