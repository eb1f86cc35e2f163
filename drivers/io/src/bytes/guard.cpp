#include "io/guard.hpp"

#include <sys/stat.h>

#include <algorithm>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <set>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"
#include "epitome/core/error.hpp"
#include "io/files.hpp"

namespace epitome::io {
namespace {

using FileIdentity = std::pair<dev_t, ino_t>;

/// Nothing unless the path leads to a regular file.
std::optional<FileIdentity> identity_of(Path const& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0 || !S_ISREG(status.st_mode)) {
        return std::nullopt;
    }
    return FileIdentity(status.st_dev, status.st_ino);
}

struct GuardedFiles {
    std::mutex mutex;
    std::map<FileIdentity, Path> inputs;
    std::map<FileIdentity, std::string> old_outputs;  ///< With the names that messages use.
    std::set<Path> outputs;
};

GuardedFiles* guarded_files = nullptr;
thread_local int peeks = 0;

[[noreturn]] void refuse_output(std::string const& name) {
    throw InputError({name}, "the output would replace an input; name another");
}

}  // namespace

void guard_files() {
    static GuardedFiles files;
    guarded_files = &files;
    if (auto const redirected = identity_of("/dev/stdout")) {
        files.old_outputs.emplace(*redirected, "standard output");
    }
}

void note_input(Path const& input) {
    Path const path = input == "-" ? "/dev/stdin" : input;
    auto const identity = guarded_files != nullptr && peeks == 0 ? identity_of(path) : std::nullopt;
    if (!identity) {
        return;
    }
    std::scoped_lock const lock(guarded_files->mutex);
    if (guarded_files->old_outputs.contains(*identity)) {
        refuse_output(guarded_files->old_outputs.at(*identity));
    }
    guarded_files->inputs[*identity] = path;
}

void refuse_to_replace_input(Path const& output) {
    if (auto const identity = identity_of(output); identity && guarded_files != nullptr) {
        std::scoped_lock const lock(guarded_files->mutex);
        // A scratch file that was read and then removed may have passed its number on.
        if (auto const read = guarded_files->inputs.find(*identity);
            read != guarded_files->inputs.end() && identity_of(read->second) == identity) {
            refuse_output(output.string());
        }
    }
}

void claim_output(Path const& output) {
    if (guarded_files == nullptr) {
        return;
    }
    refuse_to_replace_input(output);
    std::scoped_lock const lock(guarded_files->mutex);
    if (!guarded_files->outputs.insert(resolved(output)).second) {
        throw InputError({output.string()}, "two outputs would share this file");
    }
    if (auto const identity = identity_of(output)) {
        guarded_files->old_outputs[*identity] = output.string();
    }
}

Peek::Peek() {
    ++peeks;
}

Peek::~Peek() {
    --peeks;
}

void check_added_columns(Path const& output, std::span<std::string const> headings,
                         std::span<std::string const> kept_elsewhere) {
    std::string line;
    if (!identity_of(output) || !std::getline(std::ifstream(output), line)) {
        return;
    }
    // A spreadsheet may have saved the file with quotes, a byte-order mark and another separator.
    auto const words_of = [](std::string text) {
        std::erase(text, '"');
        text.erase(0, text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
        std::set<std::string> words;
        for (std::size_t start = 0, end = 0; start < text.size(); start = end + 1) {
            end = std::min(text.find_first_of(",;\t", start), text.size());
            words.emplace(trimmed(std::string_view(text).substr(start, end - start)));
        }
        words.erase("");
        return words;
    };
    auto old = words_of(line.substr(0, line.find('\r')));
    for (auto const& word : words_of(fmt::to_string(fmt::join(headings, ",")))) {
        if (old.erase(word) == 0) {
            return;
        }
    }
    for (auto const& word : words_of(fmt::to_string(fmt::join(kept_elsewhere, ",")))) {
        old.erase(word);
    }
    if (!old.empty()) {
        throw InputError({output.string()},
                         fmt::format("the output would replace this file, and its column {} would "
                                     "be lost. Name another file, or remove this one",
                                     excerpt(*old.begin())));
    }
}

}  // namespace epitome::io
