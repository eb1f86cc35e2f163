#include "correspondences/cells/written_rows.hpp"

#include <algorithm>
#include <array>
#include <span>

#include <fmt/format.h>

#include "core/in_order.hpp"
#include "correspondences/cells/cells.hpp"
#include "delimited/footer.hpp"
#include "delimited/written_cells.hpp"

namespace epitome::io {
namespace {

/// Whether the cell would be read back as a comment, a missing name or a total. No such word is
/// long or ends in a digit.
bool has_other_meaning(std::string_view cell) {
    constexpr std::size_t longest_keyword = 12;
    return cell.starts_with('#') || (!cell.empty() && cell.size() <= longest_keyword &&
                                     (cell.back() < '0' || cell.back() > '9') &&
                                     (is_no_name(cell) || is_summary_label(cell)));
}

}  // namespace

bool is_plain_text(std::string_view text, char separator) {
    return std::ranges::none_of(std::array{separator, '"', '\n', '\r'},
                                [&](char special) { return text.find(special) != text.npos; });
}

void WrittenRows::end_cell(bool guards) {
    auto const written = text.view().substr(cell_start);
    // No letter starts a formula.
    guards = guards && !written.empty() && written.front() < 'A' && is_formula(written);
    if (guards || has_other_meaning(written) ||
        !(has_plain_text || is_plain_text(written, separator))) {
        auto const cell = std::string(guards ? 1 : 0, '\'').append(written);
        bool const is_quoted = has_other_meaning(cell) || !is_plain_text(cell, separator);
        text.shrink_to(cell_start);
        text += is_quoted ? "\"" : "";
        for (char const letter : cell) {
            text += letter == '"' ? "\"\"" : std::string_view(&letter, 1);
        }
        text += is_quoted ? "\"" : "";
    }
    add_plain();
}

void write_rows(OutputFile& file, WrittenRows const& style, std::size_t count, int threads,
                std::function<void(WrittenRows&, std::size_t, std::size_t)> const& add_rows) {
    constexpr std::size_t batch = 256;
    constexpr std::size_t chunk = 16 * batch;
    auto const spell = [&](std::size_t index, WrittenRows& rows) {
        rows.text.shrink_to(0);
        rows.cell_start = 0;
        auto const end = std::min(count, (index + 1) * chunk);
        for (auto first = index * chunk; first < end; first += batch) {
            add_rows(rows, first, std::min(end, first + batch));
        }
    };
    detail::parallel_in_order((count + chunk - 1) / chunk, {threads}, style, spell,
                              [&](WrittenRows const& rows) { file.write(rows.text.view()); });
}

}  // namespace epitome::io
