/// The registry of the formats of correspondences.
#include "correspondences/formats.hpp"

#include <algorithm>
#include <array>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/text.hpp"

namespace epitome::io {
namespace {

constexpr std::array known_formats = {
    Format{"sssom", ".sssom.tsv", read_sssom, write_sssom, nullptr, true},
    Format{"tsv", ".tsv", read_delimited, write_tsv},
    Format{"csv", ".csv", read_delimited, write_csv},
    Format{"rdf", ".rdf", read_alignment, write_alignment, nullptr, true},
    Format{"xml", ".xml", read_alignment, write_alignment, nullptr, true},
    Format{"soc", ".soc", read_strict_preflib, write_soc, check_fits_preflib},
    Format{"soi", ".soi", read_preflib},
    Format{"toc", ".toc", read_preflib, write_toc, check_fits_preflib},
    Format{"toi", ".toi", read_preflib},
    Format{"txt", ".txt", read_plain_text, write_text_row, check_fits_row},
    Format{"npy", ".npy", read_npy_rows, write_npy_row, check_fits_row},
};

}  // namespace

std::span<Format const> formats() {
    return known_formats;
}

Format const* format_by_ending(Path const& path) {
    auto const name = lower_case(without_packing(path).filename().string());
    auto const* const found = std::ranges::find_if(
        known_formats, [&](Format const& format) { return name.ends_with(format.ending); });
    return found == known_formats.end() ? nullptr : found;
}

std::string listed_endings(std::span<Format const> formats) {
    std::vector<std::string_view> endings;
    for (auto const& format : formats) {
        endings.push_back(format.ending);
    }
    return fmt::format("{}", fmt::join(endings, ", "));
}

}  // namespace epitome::io
