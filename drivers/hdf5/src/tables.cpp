#include "hdf5/tables.hpp"

#include "data_set_table.hpp"
#include "io/text_table.hpp"

namespace epitome::hdf5 {
namespace {

bool has_hdf5_extension(io::Path const& path) {
    auto const extension = io::extension_of(path);
    return extension == ".h5" || extension == ".hdf5" || extension == ".hdf";
}

}  // namespace

io::Path file_of_table(std::string const& name) {
    std::error_code ignored;
    if (std::filesystem::exists(name, ignored)) {
        return name;
    }
    for (auto colon = name.find(':'); colon != std::string::npos;
         colon = name.find(':', colon + 1)) {
        io::Path file = name.substr(0, colon);
        if (has_hdf5_extension(file) || std::filesystem::is_regular_file(file, ignored)) {
            return file;
        }
    }
    return name;
}

std::unique_ptr<io::TableFile> open_table(std::string const& name, io::ReadOptions const& options) {
    auto const file = file_of_table(name);
    auto const suffix = name.substr(file.native().size());
    bool const is_hdf5 = !suffix.empty() || has_hdf5_extension(file);
    if (!is_hdf5 && io::extension_of(file) != ".npy") {
        return std::make_unique<io::TextTable>(file, options);
    }
    if (!options.cells.missing.empty() || options.skip_lines) {
        throw InputError({name}, "--missing and --skip apply only to tables in text files");
    }
    return is_hdf5 ? open_data_set_table(file, suffix.substr(suffix.empty() ? 0 : 1), options.cells)
                   : io::open_npy_table(file);
}

EncodedTable load_table(std::string const& name, io::ReadOptions const& options,
                        Selection const& selection) {
    return open_table(name, options)->encode(selection, {});
}

}  // namespace epitome::hdf5
