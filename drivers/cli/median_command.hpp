#pragma once

#include <string>

#include "console.hpp"
#include "epitome/jobs/median_job.hpp"
#include "io/median_input.hpp"

namespace epitome::cli {

struct MedianArguments {
    CommonArguments common;
    io::MedianFiles files;  ///< Its inputs may be folders.
    std::string format;     ///< Empty leaves it to the output's extension.
    MedianRequest request;  ///< With the options alone, as the files are not yet read.
};

ExitStatus median_command(MedianArguments const& arguments);

}  // namespace epitome::cli
