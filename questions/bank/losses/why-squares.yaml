slug: why-squares
title: Why the errors are squared
topics: [loss]
difficulty: easy
prompt: A loss could add up the errors $wx - y$ as they are, or their absolute values, or their squares.
parts:
  - name: reasons
    ask: choice
    multiple: true
    prompt: Which of these are true of squares?
    options:
      - id: cancel
        text: An error above the line can't cancel one below it.
        correct: true
        why: Every square is 0 or more, so a total of 0 means a perfect fit.
      - id: smooth
        text: The loss has a slope everywhere, even where an error is 0.
        correct: true
        why: $e^2$ is smooth at 0, where $|e|$ has a corner.
      - id: outliers
        text: They make the fit care less about outliers than absolute values do.
        correct: false
        why: Ten times the error costs a hundred times as much, so outliers count for more.
      - id: zero
        text: They make the least loss equal to 0.
        correct: false
        why: The loss reaches 0 only if the line passes through every point.
