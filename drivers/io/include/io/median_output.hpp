/// Writes a median in any format that can be read.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/jobs/median_job.hpp"
#include "io/files.hpp"
#include "io/median_input.hpp"

namespace epitome::io {

[[nodiscard]] std::vector<std::string> median_format_names();

/// The format that the extension names, or empty if there is no extension. Throws InputError for
/// an unknown one.
[[nodiscard]] std::string median_format_of(Path const& path);

/// As `check_output`, but it also keeps a sheet of verdicts, and a median with an added column.
void check_median_output(Path const& path);

/// Call before solving. Throws InputError if the format cannot hold the problem's names.
void check_format_fits(std::string_view format, NumberedProblem const& problem);

struct WrittenMedian {
    NumberedProblem const& problem;
    MedianResult const& result;
    Vocabulary const& vocabulary;
    std::span<RankedItem const> ranking = {};  ///< As in `MedianReport`.
    int threads = 1;                           ///< That spell the lines; 0 means one for each core.
};

/// The pairs come in the order of their sources, but a table lists a ranking best first. Returns
/// what a reader of the file would not expect.
[[nodiscard]] std::vector<Message> write_median(Path const& path, std::string_view format,
                                                WrittenMedian const& median);

}  // namespace epitome::io
