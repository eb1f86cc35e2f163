/// Rows of images as text and as .npy. A row may have ten million cells, so text is scanned in
/// place and not split into records.
#include <algorithm>
#include <cmath>
#include <limits>
#include <tuple>

#include <fmt/format.h>

#include "core/text.hpp"
#include "correspondences/cells/cells.hpp"
#include "correspondences/formats.hpp"
#include "io/npy.hpp"

namespace epitome::io {
namespace {

constexpr Element largest_image = std::numeric_limits<Element>::max() - 1;

std::optional<Element> as_image(double value) {
    if (value != std::floor(value) || std::abs(value) > largest_image) {
        return std::nullopt;
    }
    return std::max(static_cast<Element>(value), unmatched);
}

bool is_separator(char letter) {
    return letter == ',' || letter == ';' || letter == '|';
}

/// Brackets and quotes count as blanks, so that a printed list is a row.
bool is_blank(char letter) {
    return letter == ' ' || letter == '\t' || letter == '[' || letter == ']' || letter == '(' ||
           letter == ')' || letter == '"';
}

/// Appends the images of one line, up to a comment.
void read_row(std::string_view line, Location const& where, std::vector<Element>& images) {
    line = line.substr(0, line.find('#'));
    auto const is_gap = [](char letter) { return is_blank(letter) || is_separator(letter); };
    // Tabs separate cells where they stand between numbers and nothing else does.
    bool const has_tabs = trimmed(line).find('\t') != std::string_view::npos &&
                          std::ranges::none_of(line, is_separator);
    auto const ends_cell = [&](char letter) {
        return has_tabs ? letter == '\t' : is_separator(letter);
    };
    for (std::size_t column = 1;; ++column) {
        auto const start = std::ranges::find_if_not(line, is_gap);
        if (start == line.end()) {
            return;
        }
        if (std::count_if(line.begin(), start, ends_cell) > (column == 1 ? 0 : 1)) {
            throw InputError(
                where, fmt::format("cell {} is empty. Write -1 for an unmatched element", column));
        }
        std::string_view const cell(start, std::find_if(start, line.end(), is_gap));
        auto const number = parse_number(cell);
        auto const image = number ? as_image(*number) : std::nullopt;
        if (!image) {
            throw InputError(
                where, fmt::format("{} is not a whole number below 2,147,483,647. Permutation rows "
                                   "hold images, or -1. For a list of pairs, give ",
                                   excerpt(cell)) +
                           mention("as", "pairs"));
        }
        images.push_back(*image);
        line = {cell.end(), line.end()};
    }
}

struct RowShape {
    std::int64_t base;
    std::size_t length;
};

RowShape shape_of_row(NumberedProblem const& problem) {
    auto const& [sources, targets] = std::tie(problem.sources, problem.targets);
    bool const has_zero = sources.find(0) != unmatched || targets.find(0) != unmatched;
    std::int64_t const base = problem.base.value_or(has_zero ? 0 : 1);
    if (sources.size() == 0) {
        return {base, 0};
    }
    auto const last = *sources.number(static_cast<Element>(sources.size() - 1));
    return {base, static_cast<std::size_t>(last + 1 - base)};
}

std::vector<Element> row_of(WrittenMedian const& median) {
    auto const& [problem, result, vocabulary, ranking, threads] = median;
    auto const [base, length] = shape_of_row(problem);
    std::vector<Element> row(length, unmatched);
    for (Element source = 0; std::cmp_less(source, result.correspondence.size()); ++source) {
        if (Element const target = result.correspondence[source]; target != unmatched) {
            row[*problem.sources.number(source) - base] =
                static_cast<Element>(*problem.targets.number(target));
        }
    }
    return row;
}

}  // namespace

NamedInput read_text_rows(std::string_view text, Path const& path) {
    std::vector<Element> images;
    std::vector<std::size_t> row_lines;
    std::size_t length = 0;
    Location where{path.string()};
    for (LineReader lines(text); auto const line = lines.next();) {
        where.line = lines.number();
        auto const before = images.size();
        read_row(*line, where, images);
        auto const cells = images.size() - before;
        if (cells == 0) {
            continue;
        }
        if (row_lines.empty()) {
            length = cells;
            // Rows take about as many bytes each, and growing by doubling would hold two copies.
            images.reserve(length * (text.size() / line->size() + 1));
        } else if (cells != length) {
            throw InputError(where, fmt::format("this row has {} elements, but line {} has {}",
                                                cells, row_lines.front(), length));
        }
        row_lines.push_back(where.line);
    }
    if (length == 1) {  // A vector, with one number a line.
        length = row_lines.size();
        row_lines.resize(1);
    }
    Matrix<Element> rows(std::move(images), row_lines.size(), length);
    return {path.string(), ImageRows{.images = std::move(rows), .lines = row_lines}};
}

Inputs read_npy_rows(InputFile& file, ReadingNotes& /*notes*/) {
    auto const& path = file.path;
    NpyReader reader(path);
    if (reader.rows() == 0 || reader.columns() == 0) {
        throw InputError({path.string()}, "the array is empty");
    }
    bool const is_vector = reader.columns() == 1;
    Matrix<Element> images(is_vector ? 1 : reader.rows(),
                           is_vector ? reader.rows() : reader.columns());
    // A batch takes several times the memory of its images, but of an array stored by columns each
    // batch reads the whole file.
    constexpr std::size_t most_batches = 8;
    auto const batch = reader.rows() / most_batches + 1;
    std::vector<double> values;
    for (std::size_t first = 0, at = 0; at < images.values().size(); first += batch) {
        values.resize(std::min(batch, reader.rows() - first) * reader.columns());
        reader.read_rows(first, values);
        for (double const value : values) {
            auto const image = as_image(value);
            if (!image) {
                throw InputError({path.string()},
                                 fmt::format("row {}: {} is not a whole number below 2,147,483,647",
                                             at / images.columns() + 1, value));
            }
            images.values()[at++] = *image;
        }
    }
    return only({path.string(), ImageRows{std::move(images)}});
}

void check_fits_row(NumberedProblem const& problem) {
    for (auto const* names : {&problem.sources, &problem.targets}) {
        for (Element i = 0; std::cmp_less(i, names->size()); ++i) {
            auto const number = names->number(i);
            if (number < problem.base.value_or(0) || number > largest_image) {
                throw InputError(fmt::format(
                    "a permutation row holds only whole numbers from its base on, but the inputs "
                    "have the element {}. Write a .tsv",
                    excerpt((*names)[i])));
            }
        }
    }
    constexpr std::size_t most_gaps = 10'000'000;
    if (shape_of_row(problem).length > problem.sources.size() + most_gaps) {
        throw InputError("the sources' numbers lie too far apart for a row. Write a .tsv");
    }
}

void write_text_row(OutputFile& file, WrittenMedian const& median) {
    std::string_view separator;
    for (Element const image : row_of(median)) {
        fmt::format_int const digits(image);
        file.write(std::exchange(separator, " "));
        file.write({digits.data(), digits.size()});
    }
    file.write("\n");
}

void write_npy_row(OutputFile& file, WrittenMedian const& median) {
    auto const row = row_of(median);
    write_npy(file, row.size(), [&](std::size_t i) { return row[i]; });
}

}  // namespace epitome::io
