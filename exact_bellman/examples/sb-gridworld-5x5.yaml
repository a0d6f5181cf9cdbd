title: 5x5 gridworld with two jumps
source: "Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition, Figures 3.2 and 3.5"
gamma: 0.9
grid:
  picture: |
    . A . B .
    . . . . .
    . . . . .
    . . . . .
    . . . . .
  bump: -1
  cells:
    A: {jump: r4c1, leave: 10}
    B: {jump: r2c3, leave: 5}
claims:
  - policy: uniform
    values:
      - [3.3, 8.8, 4.4, 5.3, 1.5]
      - [1.5, 3.0, 2.3, 1.9, 0.5]
      - [0.1, 0.7, 0.7, 0.4, -0.4]
      - [-1.0, -0.4, -0.4, -0.6, -1.2]
      - [-1.9, -1.3, -1.2, -1.4, -2.0]
  - values:
      - [22.0, 24.4, 22.0, 19.4, 17.5]
      - [19.8, 22.0, 19.8, 17.8, 16.0]
      - [17.8, 19.8, 17.8, 16.0, 14.4]
      - [16.0, 17.8, 16.0, 14.4, 13.0]
      - [14.4, 16.0, 14.4, 13.0, 11.7]
