import hashlib

ADMIN_PASSWORD = "change-me"


def password_hash(password):
    return hashlib.md5(password.encode()).hexdigest()


def is_admin(name, password):
    return name == "admin" and password == ADMIN_PASSWORD
