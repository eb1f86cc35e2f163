#include "io/median_output.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"

namespace epitome::io {
namespace {

std::vector<Format> written_formats() {
    std::vector<Format> written;
    std::ranges::copy_if(formats(), std::back_inserter(written),
                         [](Format const& format) { return format.write != nullptr; });
    return written;
}

Format written_format(std::string_view name) {
    return find_by_name(written_formats(), "format", name);
}

}  // namespace

std::vector<std::string> median_format_names() {
    return names_of(written_formats());
}

std::string median_format_of(Path const& path) {
    if (!path.has_extension()) {
        return {};
    }
    if (auto const* const format = format_by_ending(path);
        format != nullptr && format->write != nullptr) {
        return std::string(format->name);
    }
    throw InputError({path.string()},
                     fmt::format("the extension names no format. Use one of {}, or give ",
                                 listed_endings(written_formats())) +
                         mention("format"));
}

void check_format_fits(std::string_view format, NumberedProblem const& problem) {
    if (auto const check = written_format(format).check_fit) {
        check(problem);
    }
}

std::vector<Message> warnings_of_format(std::string_view format, WrittenMedian const& median) {
    return written_format(format).needs_iris ? warnings_of_prefixes(mappings_of(median))
                                             : std::vector<Message>();
}

void write_median(Path const& path, std::string_view format, WrittenMedian const& median) {
    OutputFile file(path);
    written_format(format).write(file, median);
    file.commit();
}

}  // namespace epitome::io
