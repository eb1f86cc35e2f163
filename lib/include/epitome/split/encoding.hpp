/// Programs written for release 1.0 include this name.
#pragma once

#include "epitome/table/encoding.hpp"
