#include "io/median_output.hpp"

#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "curies.hpp"
#include "epitome/core/names.hpp"
#include "epitome/core/text.hpp"
#include "formats.hpp"

namespace epitome::io {
namespace {

struct Format {
    std::string_view name;
    std::string_view ending;
    void (*write)(OutputFile&, WrittenMedian const&);
    void (*check_fit)(NumberedProblem const&) = nullptr;
    bool needs_iris = false;
};

/// The first whose ending fits is taken.
constexpr std::array formats = {
    Format{"sssom", ".sssom.tsv", write_sssom, nullptr, true},
    Format{"tsv", ".tsv", write_tsv},
    Format{"csv", ".csv", write_csv},
    Format{"rdf", ".rdf", write_alignment, nullptr, true},
    Format{"xml", ".xml", write_alignment, nullptr, true},
    Format{"soc", ".soc", write_preflib, check_fits_preflib},
    Format{"txt", ".txt", write_text_row, check_fits_row},
    Format{"npy", ".npy", write_npy_row, check_fits_row},
};

}  // namespace

std::vector<std::string> median_format_names() {
    return names_of(formats);
}

std::string median_format_of(Path const& path) {
    if (!path.has_extension()) {
        return {};
    }
    auto const name = lower_case(path.filename().string());
    std::vector<std::string_view> endings;
    for (auto const& format : formats) {
        if (name.ends_with(format.ending)) {
            return std::string(format.name);
        }
        endings.push_back(format.ending);
    }
    throw InputError({path.string()},
                     fmt::format("the extension names no format. Use one of {}, or give --format",
                                 fmt::join(endings, ", ")));
}

void check_format_fits(std::string_view format, NumberedProblem const& problem) {
    if (auto const check = find_by_name(formats, "format", format).check_fit) {
        check(problem);
    }
}

std::vector<Message> warnings_of_format(std::string_view format, WrittenMedian const& median) {
    std::vector<Message> warnings;
    if (!find_by_name(formats, "format", format).needs_iris) {
        return warnings;
    }
    for_each_pair(median, [&](WrittenPair const& pair) {
        auto const& name = is_unexpanded_curie(pair.source) ? pair.source : pair.target;
        if (warnings.empty() && is_unexpanded_curie(name)) {
            warnings.push_back(
                fmt::format("names such as {} came without the IRI of their prefix, so in the "
                            "output the prefix "
                            "stands for itself. Replace it by its IRI before you publish the file",
                            excerpt(name)));
        }
    });
    return warnings;
}

void write_median(Path const& path, std::string_view format, WrittenMedian const& median) {
    OutputFile file(path);
    find_by_name(formats, "format", format).write(file, median);
    file.commit();
}

}  // namespace epitome::io
