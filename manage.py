#!/usr/bin/env python
from gradeserver.cli import main

if __name__ == "__main__":
    main()
