;;; scevd.el --- Loop counts in LLVM IR, through Eglot  -*- lexical-binding: t -*-
;; scevd for Emacs 30.  Add this to your init file, or `load' it from there.

;; Emacs has no mode for LLVM IR.  This plain one serves where LLVM's own is not installed.
(unless (or (fboundp 'llvm-mode) (require 'llvm-mode nil t))
  (define-derived-mode llvm-mode prog-mode "LLVM"
    (setq-local comment-start ";")))
(add-to-list 'auto-mode-alist '("\\.ll\\'" . llvm-mode))

(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs '(llvm-mode "scevd" "--stdio")))

(defun scevd-renew-hints ()
  "Ask again for the hints in view.
Eglot renews only those near an edit, but a bound is often lines away from its hint."
  (when (bound-and-true-p eglot-inlay-hints-mode)
    (jit-lock-refontify)
    (dolist (window (get-buffer-window-list nil nil t))
      (eglot--update-hints-1 (window-start window) (window-end window)))))

(defun scevd-start ()
  "Show loop counts in this buffer, and keep them current."
  (eglot-ensure)
  (add-hook 'eglot--document-changed-hook #'scevd-renew-hints t t))
(add-hook 'llvm-mode-hook #'scevd-start)
