title: A ring of three states, with period 3
source: Sutton & Barto, Reinforcement Learning, 2nd ed., Exercises 10.7 and 10.8
gamma: 1 # the total reward is infinite, but the average is not
states: [A, B, C]
P: [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
r: [0, 0, 1]
claims:
  - {quantity: gain, values: 1/3}
  - {quantity: bias, values: {A: -1/3, B: 0, C: 1/3}}
