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

Format written_format(std::string_view name) {
    return find_by_name(written_formats(false), "format", name);
}

/// A median's confidences are its pairs' shares of the votes.
WrittenMappings mappings_of(WrittenMedian const& median) {
    auto const for_each = [&median](WrittenMappings::Visit const& visit) {
        auto const& problem = median.problem;
        auto const& images = median.result.correspondence;
        for (Element source = 0; source < std::ssize(images); ++source) {
            if (images[source] != unmatched) {
                visit({problem.sources[source], problem.targets[images[source]],
                       static_cast<double>(median.result.votes[source]) /
                           static_cast<double>(problem.inputs.total_weight())});
            }
        }
    };
    return {"median", median.vocabulary, for_each};
}

}  // namespace

std::vector<std::string> median_format_names() {
    return names_of(written_formats(false));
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
        format != nullptr && std::ranges::count(median_format_names(), format->name) > 0) {
        return std::string(format->name);
    }
    throw InputError({path.string()},
                     fmt::format("the extension names no format. Use one of {}, or give ",
                                 listed_endings(written_formats(false))) +
                         mention("format"));
}

void check_format_fits(std::string_view format, NumberedProblem const& problem) {
    if (auto const check = written_format(format).check_fit) {
        check(problem);
    }
}

std::vector<Message> write_mappings(OutputFile& file, Format const& format,
                                    WrittenMappings const& mappings) {
    std::vector<Message> warnings;
    auto checked = mappings;
    checked.for_each = [&](WrittenMappings::Visit const& visit) {
        mappings.for_each([&](WrittenMapping const& pair) {
            auto const& name = is_unexpanded_curie(pair.source) ? pair.source : pair.target;
            if (warnings.empty() && is_unexpanded_curie(name)) {
                warnings.emplace_back(fmt::format(
                    "names such as {} came without the IRI of their prefix, so in the "
                    "output the prefix stands for itself. Replace it by its IRI before you "
                    "publish the file",
                    excerpt(name)));
            }
            visit(pair);
        });
    };
    format.write_mappings(file, checked);
    return warnings;
}

std::vector<Message> write_median(Path const& path, std::string_view format,
                                  WrittenMedian const& median) {
    OutputFile file(path);
    std::vector<Message> warnings;
    if (auto const found = written_format(format); found.separator != 0) {
        write_median_table(file, median, found.separator);
    } else if (found.write_images != nullptr) {
        found.write_images(file, median);
    } else {
        warnings = write_mappings(file, found, mappings_of(median));
    }
    file.commit();
    return warnings;
}

}  // namespace epitome::io
