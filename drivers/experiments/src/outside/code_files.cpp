#include "outside/code_files.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <map>
#include <sstream>

#include <fmt/format.h>

#include "system/fingerprint.hpp"

namespace epitome::experiments {
namespace {

bool is_program(io::Path const& path) {
    std::error_code ignored;
    return is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

void check_program(Code const& code, io::Path const& folder) {
    auto const& word = code.command.front();
    if (word.find('{') != std::string::npos) {
        return;  // An option chooses it.
    }
    if (word.find('/') != std::string::npos) {
        if (!is_program(folder / word)) {
            throw InputError(code.location,
                             fmt::format("{} is missing or not executable; the path is relative to "
                                         "the config, in {}",
                                         word, folder.string()));
        }
        return;
    }
    auto const* const search_path = std::getenv("PATH");
    std::istringstream places(search_path != nullptr ? search_path : "/bin:/usr/bin");
    for (std::string place; std::getline(places, place, ':');) {
        if (is_program(folder / place / word)) {
            return;
        }
    }
    throw InputError(code.location, fmt::format("there is no {0} on the PATH. For a program beside "
                                                "the config, write ./{0}",
                                                word));
}

/// Of the file that a command's word names, also as in --config=FILE. Empty if there is none.
std::string contents_named_by(std::string const& word, io::Path const& folder) {
    for (auto const& name : {word, word.substr(word.find('=') + 1)}) {
        if (std::error_code ignored;
            is_regular_file(folder / name, ignored) && access((folder / name).c_str(), R_OK) == 0) {
            return io::read_bytes(folder / name);
        }
    }
    return {};
}

/// The first part of each name in an import statement. Any of them may be a module.
std::vector<std::string> imported_names(std::string source) {
    std::ranges::replace_if(
        source, [](char c) { return c == ';' || c == ':' || c == '\r'; }, '\n');
    std::ranges::replace(source, ',', ' ');
    for (std::size_t at = 0; (at = source.find("\\\n", at)) != std::string::npos;) {
        source.replace(at, 2, "  ");
    }
    std::vector<std::string> names;
    std::istringstream lines(source);
    for (std::string line; std::getline(lines, line);) {
        std::istringstream words(line.substr(0, line.find('#')));
        std::string keyword;
        words >> keyword;
        for (std::string word; (keyword == "import" || keyword == "from") && words >> word;) {
            if (word == "import") {
                break;
            }
            word == "as" ? static_cast<void>(words >> word)
                         : names.push_back(word.substr(0, word.find('.')));
        }
    }
    return names;
}

void add_imports(std::string_view source, io::Path const& folder,
                 std::map<std::string, std::string>& found) {
    std::error_code ignored;
    for (auto const& name : imported_names(std::string(source))) {
        if (name.empty() || name.find('/') != std::string::npos ||
            !found.try_emplace(name).second) {
            continue;
        }
        std::vector<io::Path> files = {folder / (name + ".py")};
        for (auto const& entry :
             std::filesystem::recursive_directory_iterator(folder / name, ignored)) {
            files.push_back(entry.path());
        }
        for (auto const& file : files) {
            if (file.extension() == ".py" && is_regular_file(file, ignored)) {
                auto const& code = found[file.lexically_relative(folder)] = io::read_bytes(file);
                add_imports(code, folder, found);
            }
        }
    }
}

/// The names and contents of the modules and packages in `folder` that `source` imports, directly
/// or through one another. It goes by the import statements, and runs nothing.
std::string imported_code(std::string_view source, io::Path const& folder) {
    std::map<std::string, std::string> found;  // By file, and empty for each name that was sought.
    add_imports(source, folder, found);
    std::string all;
    for (auto const& [file, code] : found) {
        if (!code.empty()) {
            all.append(file).append(1, '\0').append(code).append(1, '\0');
        }
    }
    return all;
}

std::string fingerprint_line(std::string_view bytes, std::string_view title) {
    return fmt::format("{} {}\n", Fingerprint(bytes).text(), title);
}

}  // namespace

CodeFiles CodeFiles::read(std::span<Code const> all, io::Path const& folder) {
    CodeFiles files{folder.string(), {}};
    for (auto const& code : all) {
        if (!code.command.empty()) {
            check_program(code, folder);
        } else if (!files.sources.contains(code.file)) {
            try {
                files.sources.emplace(code.file, io::read_bytes(folder / code.file));
            } catch (InputError const& error) {
                throw InputError(code.location, error.what());
            }
        }
    }
    return files;
}

std::string CodeFiles::fingerprints(std::span<Code const> all) const {
    std::string lines;
    for (auto const& code : all) {
        auto bytes = code.command.empty() ? code.function + '\0' + sources.at(code.file) : "";
        for (auto const& word : code.command) {
            bytes += word + '\0' + contents_named_by(word, folder);
        }
        lines += fingerprint_line(bytes, code.title());
        auto const imports =
            code.command.empty()
                ? imported_code(sources.at(code.file), (io::Path(folder) / code.file).parent_path())
                : "";
        lines += imports.empty() ? "" : fingerprint_line(imports, Code::imports_of(code.title()));
    }
    return lines;
}

}  // namespace epitome::experiments
