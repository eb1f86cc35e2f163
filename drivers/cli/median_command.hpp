#pragma once

#include <optional>
#include <string>
#include <vector>

#include "console.hpp"
#include "epitome/median/median.hpp"
#include "io/median_input.hpp"

namespace epitome::cli {

struct MedianArguments {
    CommonArguments common;
    io::MedianFiles files;  ///< Its inputs may be folders.
    std::string format;     ///< Empty leaves it to the output's extension.
    std::string weights;    ///< Separated by commas.
    std::optional<int> base;
    bool allow_unknown = false;
    MedianOptions options;
};

ExitStatus run_median(MedianArguments const& arguments);

}  // namespace epitome::cli
