title: 4x4 gridworld under the random policy
source: "Sutton and Barto, Reinforcement Learning: An Introduction, 2nd edition, Example 4.1"
gamma: 1
grid:
  picture: |
    T . . .
    . . . .
    . . . .
    . . . T
  step: -1
  cells:
    T: {exit: true}
claims:
  - policy: uniform
    sweep: 2
    values:
      - [0.0, -1.7, -2.0, -2.0]
      - [-1.7, -2.0, -2.0, -2.0]
      - [-2.0, -2.0, -2.0, -1.7]
      - [-2.0, -2.0, -1.7, 0.0]
  - policy: uniform
    values:
      - [0.0, -14., -20., -22.]
      - [-14., -18., -20., -20.]
      - [-20., -20., -18., -14.]
      - [-22., -20., -14., 0.0]
  - {quantity: q, policy: uniform, values: {r2c3: {down: -1}, r1c3: {down: -15}}}
