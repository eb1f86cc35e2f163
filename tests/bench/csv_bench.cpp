/// csv_bench FILE: processor seconds to read a CSV file, stage by stage, as JSON.
#include <cstdlib>

#include <fmt/format.h>

#ifdef EPITOME_HAVE_LIBCSV
#include <csv.h>
#endif

#include "io/text_table.hpp"
#include "measure.hpp"

using namespace epitome;

namespace {

constexpr int repeats = 3;

std::size_t count_cells(std::string_view text, char separator) {
    std::size_t cells = 0;
    io::DelimitedReader reader(text, separator, {});
    for (io::Record record; reader.next(record);) {
        cells += record.cells.size();
    }
    return cells;
}

#ifdef EPITOME_HAVE_LIBCSV
std::size_t count_cells_with_libcsv(std::string_view text, char separator) {
    std::size_t cells = 0;
    auto const count = [](void*, std::size_t, void* total) { ++*static_cast<std::size_t*>(total); };
    csv_parser parser{};
    csv_init(&parser, 0);
    csv_set_delim(&parser, separator);
    csv_parse(&parser, text.data(), text.size(), count, nullptr, &cells);
    csv_fini(&parser, count, nullptr, &cells);
    csv_free(&parser);
    return cells;
}
#endif

template <class Work>
double seconds_of(Work work) {
    return bench::best_of(repeats, [&] { bench::keep(work()); }).cpu;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc != 2) {
        fmt::print(stderr, "usage: csv_bench FILE\n");
        return EXIT_FAILURE;
    }
    io::Path const path = argv[1];
    auto const text = io::read_text(path);
    auto const separator = io::detect_separator(text);
    auto const table = std::get<Table>(io::TextTable(path, {}).read({}, {}).content);

    fmt::print(R"({{"rows": {}, "tokenise": {}, )", table.front().rows(),
               seconds_of([&] { return count_cells(text, separator); }));
#ifdef EPITOME_HAVE_LIBCSV
    fmt::print(R"("libcsv": {}, "same_cells": {}, )",
               seconds_of([&] { return count_cells_with_libcsv(text, separator); }),
               count_cells_with_libcsv(text, separator) == count_cells(text, separator));
#endif
    fmt::print("\"read\": {}, \"encode\": {}}}\n", seconds_of([&] {
                   return std::get<Table>(io::TextTable(path, {}).read({}, {}).content);
               }),
               seconds_of([&] { return encode(table); }));
} catch (std::exception const& error) {
    std::fputs(error.what(), stderr);
    return EXIT_FAILURE;
}
