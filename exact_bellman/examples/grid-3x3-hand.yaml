title: 3x3 grid, as an article works it by hand
source: The article "2.2 贝尔曼方程：期望形态与最优形态", rounds 1 to 3
gamma: 0.9
grid:
  picture: |
    . . .
    . . .
    . . G
  step: -0.04
  cells:
    G: {value: 1}
claims:
  - sweep: 1
    values:
      - [-0.04, -0.04, -0.04]
      - [-0.04, -0.04, 0.86]
      - [-0.04, 0.86, _]
  - {sweep: 2, values: {r0c2: 0.734, r1c1: 0.734, r2c0: 0.734}}
  - {sweep: 3, values: {r0c0: 0.621, r0c1: 0.621, r1c0: 0.621}}
