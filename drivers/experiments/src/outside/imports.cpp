#include "outside/imports.hpp"

#include <algorithm>
#include <map>
#include <sstream>
#include <vector>

namespace epitome::experiments {
namespace {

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

}  // namespace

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

}  // namespace epitome::experiments
