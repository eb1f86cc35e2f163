#include "console.hpp"

#include <unistd.h>

#include <algorithm>
#include <utility>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

namespace epitome::cli {
namespace {

constexpr std::string_view erase_line = "\r\033[K";

}  // namespace

void print_json(Json const& summary) {
    io::write_file({}, summary.dump(-1, ' ', false, Json::error_handler_t::replace) + "\n");
}

void say(std::string_view line) {
    std::string shown(line);
    auto const is_control = [](unsigned char c) {
        return (c < ' ' && c != '\n' && c != '\t') || c == 127;
    };
    std::ranges::replace_if(shown, is_control, '?');
    shown += '\n';
    std::fputs(shown.c_str(), stderr);
}

void warn(std::string_view message) {
    say(fmt::format("warning: {}", message));
}

std::vector<std::string> worded(std::span<Message const> messages) {
    std::vector<std::string> lines;
    for (auto const& message : messages) {
        lines.push_back(message.worded(as_flag));
    }
    return lines;
}

void warn_of(std::span<Message const> warnings) {
    std::ranges::for_each(worded(warnings), warn);
}

std::vector<std::string> aligned(std::vector<std::vector<std::string>> const& rows,
                                 std::size_t text_columns) {
    auto const width_of = [](std::string const& cell) {
        auto const starts_letter = [](unsigned char byte) { return (byte & 0xC0) != 0x80; };
        return static_cast<std::size_t>(std::ranges::count_if(cell, starts_letter));
    };
    std::vector<std::size_t> widths;
    for (auto const& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t j = 0; j < row.size(); ++j) {
            widths[j] = std::max(widths[j], width_of(row[j]));
        }
    }
    std::vector<std::string> lines;
    for (auto const& row : rows) {
        std::string line;
        for (std::size_t j = 0; j < row.size(); ++j) {
            std::string const padding(widths[j] - width_of(row[j]), ' ');
            line += "  " + (j < text_columns ? row[j] + padding : padding + row[j]);
        }
        line.erase(line.find_last_not_of(' ') + 1);
        lines.push_back(std::move(line));
    }
    return lines;
}

ProgressBar::ProgressBar(std::string label)
    : label_(std::move(label)), on_terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressBar::~ProgressBar() {
    if (drawn_) {
        std::fwrite(erase_line.data(), 1, erase_line.size(), stderr);
    }
}

void ProgressBar::show(double share_done, std::string_view note) {
    constexpr std::size_t width = 30;
    constexpr double seconds_between_draws = 0.1;
    if (!on_terminal_ || clock_.seconds() < next_draw_) {
        return;
    }
    next_draw_ = clock_.seconds() + seconds_between_draws;
    drawn_ = true;
    share_done = std::clamp(share_done, 0.0, 1.0);
    std::string const filled(static_cast<std::size_t>(share_done * width), '#');
    fmt::print(stderr, "{}{} [{:<{}}] {:3.0f}% {}", erase_line, label_, filled, width,
               100 * share_done, note);
}

Execution ProgressBar::execution(int threads) {
    return {threads, [this](double share_done) { show(share_done); }};
}

}  // namespace epitome::cli
