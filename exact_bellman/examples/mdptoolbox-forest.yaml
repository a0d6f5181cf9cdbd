title: Forest management
source: pymdptoolbox 4.0b3, the examples in its documentation
gamma: 0.9
transitions: # state, action, next, probability, reward
  - [0, wait, 0, 0.1, 0]
  - [0, wait, 1, 0.9, 0]
  - [0, cut, 0, 1, 0]
  - [1, wait, 0, 0.1, 0]
  - [1, wait, 2, 0.9, 0]
  - [1, cut, 0, 1, 1]
  - [2, wait, 0, 0.1, 4]
  - [2, wait, 2, 0.9, 4]
  - [2, cut, 0, 1, 2]
policies:
  wait: [wait, wait, wait]
claims:
  - values: [26.244000000000014, 29.484000000000016, 33.484000000000016] # PolicyIteration
  - {gamma: 0.96, values: [5.93215488, 9.38815488, 13.38815488]} # ValueIteration
  - {sweep: 3, values: [2.6973, 5.9373, 9.9373]} # FiniteHorizon
