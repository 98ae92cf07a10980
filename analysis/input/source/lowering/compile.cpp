#include "analysis/source.h"
