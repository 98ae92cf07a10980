#include "analysis/input/source/frontend/parse.h"
