title: FrozenLake 4x4, slippery
source: Gymnasium's FrozenLake-v1; values from Hands-on RL (动手学强化学习), chapter 4
gamma: 0.9
grid:
  picture: |
    S . . .
    . H . H
    . . . H
    H . . G
  actions: [left, down, right, up]
  slip: 1/3
  cells:
    H: {exit: true}
    G: {exit: true, enter: 1}
claims:
  - values:
      - [0.069, 0.061, 0.074, 0.056]
      - [0.092, 0.000, 0.112, 0.000]
      - [0.145, 0.247, 0.300, 0.000]
      - [0.000, 0.380, 0.639, 0.000]
