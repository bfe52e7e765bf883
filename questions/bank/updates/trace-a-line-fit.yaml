slug: trace-a-line-fit
title: Fitting a line, update by update
topics: [trace, line-fit]
difficulty: medium
parameters:
  m: {from: 6, to: 12}
  d1: {from: -2, to: 2}
  d2: {from: -2, to: 2}
  d3: {from: -2, to: 2}
  gap: [-3, -2, 2, 3]
  w0: m + gap
  alpha: [0.01, 0.02]
data: {x: [1, 2, 3, 4], y: [m + d1, 2*m + d2, 3*m + d3, 4*m]}
loss: mean((w*x - y)^2)
weights: {w: w0}
optimizer: {name: gd, lr: alpha}
notation: {lr: alpha}
prompt: A student's score $y$ is predicted from their hours of revision $x$, as $wx$.
parts:
  - {name: run, ask: trace, steps: 3, hints: ["Expand the loss as a quadratic in $w$ once, and use it for every row."]}
