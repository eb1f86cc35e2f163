#include "io/sample_file.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include <fmt/format.h>

#include "delimited/written_cells.hpp"
#include "epitome/jobs/estimate_job.hpp"
#include "io/parquet.hpp"
#include "io/table_file.hpp"

namespace epitome::io {
namespace {

std::string spelling_at(Column const& column, std::size_t row) {
    if (!column.codes.empty()) {
        return column.codes[row] < 0 ? "" : guarded(column.levels[column.codes[row]]);
    }
    return std::isnan(column.numbers[row]) ? "" : fmt::to_string(column.numbers[row]);
}

}  // namespace

std::array<std::string, 2> added_headings(Table const& frame) {
    std::array<std::string, 2> headings = {"probability", "weight"};
    for (auto& heading : headings) {
        while (std::ranges::count(frame, heading, &Column::name) > 0) {
            heading.insert(0, "sample_");
        }
    }
    return headings;
}

SampleWriter::SampleWriter(OutputFile& its_file, Path const& destination, Sample const& sample,
                           Table const& frame)
    : file(its_file),
      writes_parquet(is_parquet(destination)),
      headings(added_headings(frame)),
      sample_(sample),
      own_separator_(extension_of(destination) == ".tsv" ? '\t' : ',') {
    for (auto const& column : frame) {
        names_.push_back(heading_in_sample(column.name, names_.size()));
    }
}

SampleWriter::Drawn SampleWriter::pass_rows(std::size_t count) {
    Drawn drawn;
    for (std::size_t place = 0; place < count; ++place) {
        if (auto const chance = pass_row()) {
            drawn.places.push_back(place);
            drawn.chances.push_back(*chance);
        }
    }
    return drawn;
}

bool SampleWriter::starts_with(char separator) {
    if (separator_ != 0 && separator != separator_) {
        throw InputError("the files differ in their separators, so their rows cannot go into one");
    }
    return std::exchange(separator_, separator) == 0;
}

std::string SampleWriter::header(char separator) const {
    std::string line;
    for (auto const& name : names_) {
        line += as_cell(guarded(name), separator) + separator;
    }
    return line + headings[0] + separator + headings[1] + '\n';
}

std::string SampleWriter::cells_of(double chance, char separator, char decimal) {
    auto const spelt = [&](double number) {
        auto text = fmt::format("{:.15g}", number);
        std::ranges::replace(text, '.', decimal == ',' ? ',' : '.');
        return as_cell(text, separator);
    };
    return spelt(chance) + separator + spelt(1 / chance);
}

void SampleWriter::write_cells(Table const& cells, Drawn const& drawn) {
    if (starts_with(own_separator_)) {
        file.write(header(separator_));
    }
    for (std::size_t i = 0; i < drawn.chances.size(); ++i) {
        std::size_t const row = drawn.places.empty() ? i : drawn.places[i];
        for (auto const& column : cells) {
            file.write(as_cell(spelling_at(column, row), separator_) + separator_);
        }
        file.write(cells_of(drawn.chances[i], separator_, '.') + '\n');
    }
}

void TableFile::write_sample(SampleWriter& writer) {
    auto const all = pieces({});
    std::vector const options(all.headings.size(), CellOptions{.keeps_spellings = true});
    for (std::size_t piece = 0; piece < all.places.size(); ++piece) {
        auto const cells = all.read(piece, options);
        writer.write_cells(cells, writer.pass_rows(cells.front().rows()));
    }
}

}  // namespace epitome::io
