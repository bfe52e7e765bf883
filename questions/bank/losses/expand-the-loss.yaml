slug: expand-the-loss
title: A loss as a quadratic in the weight
topics: [loss, algebra]
difficulty: medium
parameters:
  y1: {from: 2, to: 12}
  y2: {from: 8, to: 20}
  y3: {from: 15, to: 30}
  y4: {from: 22, to: 40}
require: ["y1 < y2 and y2 < y3 and y3 < y4"]
data: {x: [1, 2, 3, 4], y: [y1, y2, y3, y4]}
loss: mean((w*x - y)^2)
weights: [w]
prompt: Once the data is put in, this loss is a quadratic in $w$. Three sums decide it.
parts:
  - name: xy
    ask: number
    prompt: 'Find $\sum x_i y_i$.'
    answer: sum(x*y)
    absolute: 0
    label: '$\sum x_i y_i$'
  - name: yy
    ask: number
    prompt: 'Find $\sum y_i^2$.'
    answer: sum(y^2)
    absolute: 0
    label: '$\sum y_i^2$'
  - name: expanded
    ask: formula
    prompt: 'Given that $\sum x_i^2 = 30$, write $L$ in the form $Aw^2 + Bw + C$.'
    answer: (30*w^2 - 2*xy*w + yy)/4
    form: expanded
    points: 2
    label: '$L(w)$'
    why: 'Each square is $w^2 x_i^2 - 2w x_i y_i + y_i^2$. Add them up, and divide by 4.'
