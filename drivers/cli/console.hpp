/// What every command shows: warnings, progress and the summary.
#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json_fwd.hpp>

#include "core/stopwatch.hpp"
#include "epitome/core/execution.hpp"
#include "epitome/core/message.hpp"
#include "io/files.hpp"
#include "parallel/mpi_team.hpp"

namespace epitome::cli {

enum class ExitStatus { done = 0, failed = 1, bad_input = 2, stopped = 75 };

/// Turns what `work` throws into a message and a status. Besides main, only a parallel run calls
/// it: its message must be out before any rank exits, or the launcher may kill the speaker.
[[nodiscard]] ExitStatus reporting_failures(std::function<ExitStatus()> const& work);

/// Rank 0's status, on every rank. None exits before rank 0 has had its say, or the launcher might
/// end it.
[[nodiscard]] ExitStatus agree(parallel::MpiTeam const& team, ExitStatus status);

struct CommonArguments {
    io::Path output;  ///< Empty means standard output.
    bool json = false;
    int threads = 0;

    /// With --json and no -o, the summary alone takes standard output.
    [[nodiscard]] bool writes_result() const { return !json || !output.empty(); }
};

using Json = nlohmann::ordered_json;

/// One object on standard output.
void print_json(Json const& summary);

/// One line on standard error. Control characters from users' files are shown as '?'.
void say(std::string_view line);
void warn(std::string_view message);

/// The library's messages, with their options as flags.
[[nodiscard]] std::vector<std::string> worded(std::span<Message const> messages);

void warn_of(std::span<Message const> warnings);

/// Rows of cells as lines of aligned columns: the first `text_columns` left, the rest right.
[[nodiscard]] std::vector<std::string> aligned(std::vector<std::vector<std::string>> const& rows,
                                               std::size_t text_columns = 1);

/// A bar on standard error, if that is a terminal and the work lasts. It goes when destroyed.
class ProgressBar {
public:
    explicit ProgressBar(std::string label);
    ProgressBar(ProgressBar const&) = delete;
    ProgressBar& operator=(ProgressBar const&) = delete;
    ~ProgressBar();

    void show(double share_done, std::string_view note = {});

    /// An execution that reports to this bar, which must outlive it.
    [[nodiscard]] Execution execution(int threads);

private:
    std::string label_;
    bool on_terminal_;
    bool drawn_ = false;
    Stopwatch clock_;
    double next_draw_ = 0.3;
};

}  // namespace epitome::cli
