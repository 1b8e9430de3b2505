from pdfvision_gui.services.inputs import input_from_data, read_input


def claims_from_json(data, format=None):
    return list(input_from_data(data, format).claims)


def read_claims(path, format=None):
    return list(read_input([path], format).claims)
