#include "io/median_output.hpp"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "core/names.hpp"
#include "core/text.hpp"
#include "correspondences/earlier_results.hpp"
#include "correspondences/formats.hpp"
#include "correspondences/mappings.hpp"
#include "io/guard.hpp"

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

void check_median_output(Path const& path) {
    using Headings = std::vector<std::string>;
    check_output(path);
    if (auto const kind = earlier_result_in(path);
        kind == EarlierResult::queue || kind == EarlierResult::typed_sheet) {
        throw InputError({path.string()},
                         "the output would replace this sheet of verdicts. Name another file");
    }
    check_added_columns(path, Headings{"source", "target", "votes", "certain"},
                        Headings{"margin", "name"});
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
