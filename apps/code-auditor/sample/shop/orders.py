import subprocess


def find_orders(db, request):
    customer = request.args["customer"]
    return db.execute(f"SELECT * FROM orders WHERE customer = '{customer}'").fetchall()


def count_orders(db, request):
    return db.execute("SELECT count(*) FROM orders WHERE customer = ?", (request.args["customer"],)).fetchone()


def print_invoice(request):
    subprocess.run("lp invoices/" + request.args["invoice"], shell=True)
