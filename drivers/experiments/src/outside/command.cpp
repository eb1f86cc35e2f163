#include "outside/command.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <map>

#include <fmt/format.h>

#include "core/stopwatch.hpp"
#include "core/text.hpp"
#include "io/npy.hpp"
#include "system/child.hpp"

namespace epitome::experiments {
namespace {

/// A private folder under TMPDIR, which goes when this does.
class ScratchFolder {
public:
    ScratchFolder() {
        auto name = (absolute(std::filesystem::temp_directory_path()) / "epitome-XXXXXX").string();
        if (mkdtemp(name.data()) == nullptr) {
            throw EnvironmentError(fmt::format("cannot make {}: {}", name, std::strerror(errno)));
        }
        path_ = name;
    }
    ScratchFolder(ScratchFolder const&) = delete;
    ScratchFolder& operator=(ScratchFolder const&) = delete;
    ~ScratchFolder() {
        std::error_code ignored;
        remove_all(path_, ignored);
    }

    [[nodiscard]] io::Path const& path() const { return path_; }

private:
    io::Path path_;
};

/// Not an `io::OutputFile`, which would wait for the disk.
io::Path written(io::Path const& path, Argument const& array) {
    std::ofstream file(path, std::ios::binary);
    if (!(file << npy_file_of(array) << std::flush)) {
        throw EnvironmentError(
            fmt::format("cannot write {}: {}", path.string(), std::strerror(errno)));
    }
    return path;
}

/// In one pass, so that braces within a value stay text.
std::string filled_in(std::string_view word, std::map<std::string, std::string> const& values) {
    std::string filled;
    while (!word.empty()) {
        auto const close = word.front() == '{' ? word.find('}') : std::string_view::npos;
        auto const value = close == std::string_view::npos
                               ? values.end()
                               : values.find(std::string(word.substr(1, close - 1)));
        filled += value == values.end() ? word.substr(0, 1) : value->second;
        word.remove_prefix(value == values.end() ? 1 : close + 1);
    }
    return filled;
}

/// The end of what a command has written, on one line.
std::string last_words(io::Path const& log) {
    constexpr std::streamoff most_bytes = 350;
    std::ifstream file(log, std::ios::ate | std::ios::binary);
    file.seekg(std::max<std::streamoff>(0, file.tellg() - most_bytes));
    std::string text(std::istreambuf_iterator<char>(file), {});
    auto const is_inside_letter = [](char byte) { return (byte & 0xC0) == 0x80; };
    text.erase(text.begin(), std::ranges::find_if_not(text, is_inside_letter));
    std::ranges::replace_if(
        text, [](unsigned char byte) { return byte < ' '; }, ' ');
    return trimmed(text).empty() ? "" : fmt::format(": {}", trimmed(text));
}

Numbers read_answer(io::Path const& path) {
    try {
        io::NpyReader file(path);
        Numbers numbers{file.shape(), std::vector<double>(file.rows() * file.columns())};
        if (!numbers.values.empty()) {
            file.read_rows(0, numbers.values);
        }
        return numbers;
    } catch (InputError const& error) {
        auto const place = Message(error.location(), "").worded();
        throw InputError("the command's {output} is no .npy file of numbers: " +
                         std::string(error.what()).substr(place.size()));
    }
}

}  // namespace

Reply run_command(Code const& code, io::Path const& folder, Call const& call,
                  Execution const& execution) {
    ScratchFolder const scratch;
    auto const output = scratch.path() / "output.npy";
    std::map<std::string, std::string> values = {{"output", output}};
    for (auto const* const arguments : {&call.positional, &call.keywords}) {
        for (auto const& [name, value] : *arguments) {
            values[name] = value.is_array()
                               ? written(scratch.path() / (name + ".npy"), value).string()
                               : value.text;
        }
    }
    auto const log = scratch.path() / "log";
    Descriptor const log_file(log, O_WRONLY | O_CREAT | O_APPEND);
    Launch launch{.folder = folder,
                  .threads = execution.threads,
                  .output = log_file.number(),
                  .scratch = scratch.path()};
    for (auto const& word : code.command) {
        launch.command.push_back(filled_in(word, values));
    }
    Child child(launch);
    Stopwatch const clock;
    auto const ending = child.wait(execution);
    double const seconds = clock.seconds();
    if (!ending.is_success()) {
        throw InputError(fmt::format("the command {}{}", ending.text(), last_words(log)));
    }
    if (!exists(output)) {
        throw InputError("the command wrote no {output}" + last_words(log));
    }
    return {{read_answer(output)}, seconds, ending.peak_mb};
}

}  // namespace epitome::experiments
